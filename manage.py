#!/usr/bin/env python
from groupvote.cli import main

if __name__ == "__main__":
    main()

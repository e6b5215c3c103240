FROM python:3.11-slim-bookworm

ENV GROUPVOTE_DATA_DIR=/data PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore

COPY requirements.txt /source/
RUN pip install --requirement /source/requirements.txt
COPY . /source/
RUN pip install --no-deps /source \
    && useradd --system --uid 10001 --home-dir /data groupvote \
    && install --directory --owner groupvote --mode 700 /data

USER groupvote
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["groupvote", "serve", "--host", "0.0.0.0"]

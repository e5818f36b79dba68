FROM python:3.11.13-slim-bookworm AS base

FROM base AS build
COPY . /source
RUN python -m venv /opt/semkin \
    && /opt/semkin/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM base
COPY --from=build /opt/semkin /opt/semkin
RUN useradd --uid 10001 --home-dir /data --create-home semkin
USER 10001
ENV PATH=/opt/semkin/bin:$PATH SEMKIN_HOME=/data/semkin NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=3m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
CMD ["semkin", "serve", "--host", "0.0.0.0", "--port", "8000"]

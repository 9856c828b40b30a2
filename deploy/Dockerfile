# From the checkout's root: docker build -f deploy/Dockerfile -t gemini-playground .
FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md requirements-runtime.txt requirements-cluster.txt ./
COPY playground playground
COPY templates templates
COPY static static
RUN python -m venv /opt/playground && /opt/playground/bin/pip install --no-cache-dir '.[cluster]'

FROM python:3.13-slim
RUN useradd --system --uid 10001 playground && install -d -o playground -m 700 /data
COPY --from=build /opt/playground /opt/playground
ENV PATH=/opt/playground/bin:$PATH PLAYGROUND_DATA_DIR=/data PYTHONUNBUFFERED=1
USER playground
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["gemini-playground"]
CMD ["serve", "--host", "0.0.0.0"]

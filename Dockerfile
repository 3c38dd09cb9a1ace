FROM python:3.14-slim

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY app /src/app
COPY loaders /src/loaders
COPY migrations /src/migrations
RUN python -m venv /opt/gek \
 && /opt/gek/bin/pip install --no-cache-dir uv \
 && /opt/gek/bin/uv pip install --no-cache --compile-bytecode --python /opt/gek --torch-backend cpu \
    -c /src/constraints.txt "/src[text]" \
 && rm -r /src
RUN useradd --uid 10001 --create-home gek && install -d -o gek -m 700 /data

USER gek
ENV PATH=/opt/gek/bin:$PATH GEK_DATA_DIR=/data HF_HOME=/data/models NUMBA_CACHE_DIR=/data/compiled
WORKDIR /data
EXPOSE 8000
CMD ["gek", "serve", "--host", "0.0.0.0", "--workers", "2"]

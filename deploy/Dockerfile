# From the repository's root: docker build -f deploy/Dockerfile -t playhall .

# The full image has the C compiler that the solver needs.
FROM python:3.11 AS build
COPY . /source
RUN python -m venv /opt/playhall && /opt/playhall/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
COPY --from=build /opt/playhall /opt/playhall
RUN useradd --system playhall && install -d -o playhall -m 700 /data
USER playhall
ENV PATH=/opt/playhall/bin:$PATH PLAYHALL_HOST=0.0.0.0 PLAYHALL_PORT=8000 PLAYHALL_DATA=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:$PLAYHALL_PORT/healthz')"
ENTRYPOINT ["playhall"]
CMD ["serve"]

# A service with takt's flight recorder on. Beside this file, put your server.jar and the tarball
# that scripts/package makes.
#
#   docker exec NAME takt top /run/takt/app.sock
#   docker exec NAME takt dump /run/takt/app.sock -o /var/lib/takt/now.takt

# takt needs glibc, so not Alpine; and the release that the tarball was built on, or a later one.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends default-jre-headless libedit2 libsqlite3-0 libssl3 \
    && rm -rf /var/lib/apt/lists/*

ADD takt-*.tar.gz /opt/
RUN mv /opt/takt-* /opt/takt \
    && ln -s /opt/takt/bin/takt /usr/local/bin/takt \
    && install -d -o nobody /run/takt /var/lib/takt
COPY server.jar /app/

USER nobody
VOLUME /var/lib/takt
CMD ["java", \
     "-agentpath:/opt/takt/lib/libtakt.so=window=60s,window=64MB,listen=/run/takt/app.sock,out=/var/lib/takt/last.takt,dump=/var/lib/takt/failed-%t.takt", \
     "-jar", "/app/server.jar"]

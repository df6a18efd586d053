FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
# Templates can name time zones, and the image has no zone files.
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -tags timetzdata -ldflags "-s -w -X main.version=$VERSION" -o /deltaset ./cmd/deltaset

# There is no shell and no git here; only `deltaset demo` would need git.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /deltaset /usr/local/bin/deltaset
COPY LICENSE /
ENV PATH=/usr/local/bin
USER 65532:65532
EXPOSE 7000 8080
ENTRYPOINT ["deltaset"]

# Needs Go, Node.js 20 or later, and bash. On Debian and Ubuntu the rest is installed as needed.

GENERATED := db/*.gen.go graph/gql/*.gen.go
TOOLS := bin/sqlc bin/gqlgen bin/golangci-lint

.PHONY: help build dist demo generate lint check-generated test spare-time test-go test-web bench soak

help: ## List these tasks
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/dogear
	CGO_ENABLED=0 go build -o bin/dogear ./cmd/dogear

dist: ## Build the release archives and the tracker's npm package in dist/; PLATFORMS=linux/amd64 builds only one
	scripts/dist

demo: build ## Run Dogear with the demo site
	bin/dogear serve --demo

generate: bin/sqlc bin/gqlgen web/node_modules ## Regenerate db/, graph/gql/ and web/dist/
	rm -f db/*.gen.go
	bin/sqlc generate
	bin/gqlgen generate
	npm --prefix web run build

lint: bin/golangci-lint web/node_modules ## Run golangci-lint, Biome and the TypeScript checker
	bin/golangci-lint run
	npm --prefix web run check

check-generated: bin/sqlc bin/gqlgen ## Fail if generated Go code is stale
	@before=$$(cksum $(GENERATED)) && rm db/*.gen.go && bin/sqlc generate && bin/gqlgen generate && \
		test "$$before" = "$$(cksum $(GENERATED))" || { echo "Generated code was stale: run make generate, and commit it." >&2; exit 1; }

test: ## Set up what the tests need, and run every check
	DOGEAR_TEST_REQUIRE=1 scripts/with-services sh -c '$(MAKE) -j2 test-web spare-time && $(MAKE) test-go'

# The browser tests mostly wait, so work that only computes runs beside them, at the lowest priority.
spare-time: build web/node_modules
	nice -n 19 $(MAKE) -j1 check-generated lint
	nice -n 19 go list -race -test -export -deps ./... >/dev/null

test-go: ## Run the Go tests, with the race detector, on the services that the environment names
	go test -race -count=1 -timeout=20m ./...

test-web: build web/node_modules ## Run the browser tests, likewise
	DOGEAR_TEST_BINARY=$(CURDIR)/bin/dogear npm --prefix web test

bench: ## Measure ingest, and reports on 10 million events; pass flags in BENCH, as in BENCH='-bench Ingest'
	DOGEAR_TEST_DURABLE=1 DOGEAR_TEST_CHROMIUM= DOGEAR_TEST_FIREFOX= scripts/with-services \
		go test ./bench -v -run '^$$' -bench . -benchtime 1x -timeout 6h $(BENCH)

soak: ## Run the fault tests for 40 rounds; pass flags in SOAK, as in SOAK='-fault-seed 7 -fault-rounds 1'
	DOGEAR_TEST_CHROMIUM= DOGEAR_TEST_FIREFOX= scripts/with-services go test ./e2e -v -count=1 -run UnderFaults -timeout 2h -fault-rounds 40 $(SOAK)

$(TOOLS) &: tools/go.mod
	CGO_ENABLED=0 GOBIN=$(CURDIR)/bin go -C tools install tool
	touch $(TOOLS)

web/node_modules: web/package-lock.json
	npm --prefix web ci --no-audit --no-fund
	touch $@

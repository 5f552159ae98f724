VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
# A folder of templates with Heat's verdicts. It is no part of the project; docs/development.md says what it holds.
HOT_CORPUS ?=
export HOT_CORPUS
# Narrows the lab's tests or the benchmarks, as in `make functional RUN=TestF4`.
RUN ?= .

# The lab's tests read a live cloud, so their results are never cached.
LAB_TEST = go test ./functional -count=1 -v -timeout 90m
TAGS = functional,nodes,bench

.PHONY: help build test lint generate demo lab-up lab-down functional functional-nodes corpus bench clean

help: ## list the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' Makefile

build: ## build bin/stoker
	CGO_ENABLED=0 go build -ldflags '-X main.version=$(VERSION)' -o bin/stoker ./cmd/stoker

test: ## run the tests that need only Go
	go test ./...

lint: ## run go vet, golangci-lint, shellcheck, ruff and mypy
	go vet -tags $(TAGS) ./...
	golangci-lint run --build-tags $(TAGS)
	git ls-files -z | xargs -0 grep -IlzE '^(#!.*sh\b|# shellcheck shell=)' --null -- | xargs -0 shellcheck -x -P SCRIPTDIR
	git ls-files -z '*.py' | xargs -0 ruff check
	git ls-files -z '*.py' | xargs -0 mypy

generate: ## rewrite the schemas from the installed Heat, and every generated page and golden file
	go generate ./...
	UPDATE_GOLDEN=1 go test ./...

demo: build ## create, change and delete a cluster in the lab
	functional/demo.sh

lab-up: ## start a private OpenStack (LAB_NODES=real boots real nodes)
	functional/lab/up.sh

lab-down: ## stop it, keeping its data
	functional/lab/down.sh

functional: lab-up ## run the tests against the lab
	$(LAB_TEST) -tags functional -run '$(RUN)'

functional-nodes: ## run the tests that boot Kubernetes
	LAB_NODES=real functional/lab/up.sh
	$(LAB_TEST) -tags nodes -run '$(RUN)'

corpus: build ## compare the validator with Heat's verdicts in HOT_CORPUS
	@test -d '$(HOT_CORPUS)' || { echo 'set HOT_CORPUS to the folder of the corpus' >&2; exit 1; }
	python3 '$(HOT_CORPUS)/score.py' bin/stoker

bench: ## measure speed and memory, on an otherwise idle machine
	go test -p 1 -run '^$$' -bench '$(RUN)' -benchmem ./...
	functional/lab/up.sh check || exit 0; \
	nodes=real; LAB_NODES=real functional/lab/up.sh check || nodes=fake; \
	LAB_NODES=$$nodes functional/lab/up.sh && $(LAB_TEST) -tags bench -run '^$$' -bench '$(RUN)' -benchtime 1x

clean: ## remove what build made
	rm -rf bin

version: "2"

run:
  timeout: 20m

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - nilerr
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # Imports go one way: cmd, driver, templates, then heatgen and fragments.
    depguard:
      rules:
        heatgen:
          files: ["${base-path}/heatgen/**", "!$test"]
          deny:
            - {pkg: github.com/stoker-k8s/stoker/driver, desc: imports go one way}
            - {pkg: github.com/stoker-k8s/stoker/templates, desc: imports go one way}
            - {pkg: github.com/stoker-k8s/stoker/fragments, desc: heatgen knows no Kubernetes}
            - {pkg: net/http, desc: heatgen uses no network}
        fragments:
          files: ["${base-path}/fragments/**", "!$test"]
          deny:
            - {pkg: github.com/stoker-k8s/stoker/driver, desc: imports go one way}
            - {pkg: github.com/stoker-k8s/stoker/templates, desc: imports go one way}
            - {pkg: github.com/stoker-k8s/stoker/heatgen, desc: fragments know no Heat}
        templates:
          files: ["${base-path}/templates/**", "!$test"]
          deny:
            - {pkg: github.com/stoker-k8s/stoker/driver, desc: imports go one way}
            - {pkg: os$, desc: templates are pure functions}
            - {pkg: net/http, desc: templates are pure functions}
            - {pkg: math/rand, desc: templates are pure functions}
            - {pkg: crypto/rand, desc: templates are pure functions}
        driver:
          files: ["${base-path}/driver/**"]
          deny:
            - {pkg: github.com/urfave/cli, desc: the driver parses no flags}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

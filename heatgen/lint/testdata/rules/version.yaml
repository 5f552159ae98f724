heat_template_version: 2018-08-30

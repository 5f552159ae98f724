parameters:
  sise: 10

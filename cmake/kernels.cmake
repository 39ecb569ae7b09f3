# Compiles the kernels.

NVCC ?= nvcc

app: main.cu typed.cuh
	$(NVCC) main.cu -o app

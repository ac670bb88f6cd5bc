class A {
    static int f(int n, int[] a, double[][] b) {
        int most = 0;
        // clport offload grid(n) backend(opencl)
        for (int i = 0; i < a.length; i++) {
            b[i][0] = Math.sqrt(a[i] >>> 2) + 0x1Fp1;
            most = Math.max(most, a[i] / n);
        }
        return most;
    }
}

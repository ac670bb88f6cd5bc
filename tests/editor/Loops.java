class Loops {
    static int f(int[] a, int sum) {
        for (int value : a) sum += value;
        return sum;
    }
}

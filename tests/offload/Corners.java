// Loops that each take another way through the analysis, and those that must throw.
import java.util.Arrays;

public class Corners {
    static final int SIDE = 24;
    private final float[] weights = {0.25f, 0.5f, 0.25f};
    private int offset = 3;

    private float weighed(float[] row, int at) {
        float sum = 0;
        for (int k = 0; k < weights.length; k++) sum += weights[k] * row[Math.min(at + k, row.length - 1)];
        return sum * 0x1.0p-1f * (float) 0x.8P2 * 0x1p0f + this.offset;
    }

    void smooth(float[][] from, float[][] to, int offset) {
        // clport offload name(smooth) \
        //     block(8, 8)
        for (int y = 0; y < from.length; y++) {
            var row = from[y];
            for (int x = 0; x < row.length; x++) to[y][x] = weighed(row, x) * offset;
        }
    }

    static void divide(int[] values, int[] by, int count) {
        // clport offload
        for (int i = 0; i < count; i++) values[i] /= by[i];
    }

    static void copyBlock(long[] from, long[] to, int rows, int columns, int pitch) {
        // clport offload
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++) to[y * pitch + x] = from[x] << y;
    }

    public static void main(String[] arguments) {
        float[][] from = new float[SIDE][SIDE + 3], to = new float[SIDE][SIDE + 3];
        for (int i = 0; i < SIDE * SIDE; i++) from[i / SIDE][i % SIDE] = i * 0.37f;
        new Corners().smooth(from, to, 2);
        System.out.println(Arrays.deepHashCode(to));

        char[] letters = "The Quick Brown Fox".toCharArray();
        boolean[] isUpper = new boolean[letters.length];
        boolean hasSpace = false;
        char last = 0;
        int i, uppers = 0;
        // clport offload
        for (i = letters.length - 1; i >= 0; i--) {
            int[] shifts = {0, 32};
            isUpper[i] = letters[i] >= 'A' && letters[i] <= 'Z';
            hasSpace |= letters[i] == ' ';
            if (isUpper[i]) uppers++;
            switch (i % 3) {
                case 0 -> letters[i] += shifts[isUpper[i] ? 1 : 0];
                default -> { }
            }
            last = letters[i];
        }
        System.out.println(new String(letters) + Arrays.hashCode(isUpper) + hasSpace + last + i + uppers);

        double total = 0.1;
        float[] first = to[0];
        // clport offload
        for (float value : first) total += value / 7;
        System.out.println(total);

        long[] source = new long[20], target = new long[500];
        Arrays.setAll(source, k -> k * 99_999_999_999L);
        copyBlock(source, target, 20, 20, 25);
        System.out.println(Arrays.hashCode(target));

        int[] values = new int[100], by = new int[100];
        Arrays.fill(values, 1000);
        Arrays.setAll(by, k -> k - 60);
        for (int count : new int[] {50, 100}) {
            try {
                divide(values, by, count);
            } catch (ArithmeticException error) {
                System.out.println(error.getMessage());
            }
        }
        try {
            for (int step = 0; step < 9; step++) {
                // clport offload
                for (int k = 0; k < 96 + step; k++) values[k] += by[k] + step;
                if (step == 1) values[0]++;
            }
        } catch (ArrayIndexOutOfBoundsException error) {
            System.out.println(error.getMessage());
        }
        System.out.println(Arrays.hashCode(values));
    }
}

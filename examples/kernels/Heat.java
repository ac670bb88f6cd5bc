// clport kernels plate.cu -o Plate.java
// javac -cp PREFIX/lib/clport.jar Heat.java Plate.java
// java -cp PREFIX/lib/clport.jar:. Heat
import clport.DeviceArray;
import clport.Size;
import clport.Texture;
import java.util.Locale;

public class Heat {
    static final int SIDE = 64, STEPS = 20;

    public static void main(String[] arguments) {
        float[] map = {0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0, 4, 2, 0, 0, 0};
        var form = Texture.Form.of(4, 4, 0).with(Texture.Edge.CLAMP, Texture.Mode.FILTERED, Texture.Mode.UNIT_COORDINATES);
        try (var sources = Texture.from(map, form);
             var even = DeviceArray.zeros(float[].class, SIDE * SIDE);
             var odd = DeviceArray.zeros(float[].class, SIDE * SIDE);
             var sums = DeviceArray.zeros(float[].class, SIDE)) {
            Plate.bindSources(sources);
            Plate.setMaterial(new Plate.Material(0.125f, 0.5f));

            Size block = Size.of(16, 16), grid = block.covering(Size.of(SIDE, SIDE));
            for (int step = 0; step < STEPS; step++) {
                var heat = step % 2 == 0 ? even : odd;
                Plate.warmAsync(grid, block, 0, heat, SIDE);
                Plate.spreadAsync(grid, block, 0, heat, heat == even ? odd : even, SIDE);
            }
            Plate.row_sums_float(Size.of(SIDE), Size.of(SIDE), SIDE * Float.BYTES, even, sums);
            float[] rows = sums.toArray();
            for (int row = 4; row < SIDE; row += 8) {
                System.out.printf(Locale.ROOT, "row %d holds %.2f%n", row, rows[row]);
            }
        }
    }
}

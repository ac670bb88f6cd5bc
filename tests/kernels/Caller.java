import clport.Clport;
import clport.ClportException;
import clport.DeviceArray;
import clport.Size;
import clport.Texture;
import org.example.Kinds;

public class Caller {
    static final Size ONE = Size.of(1);

    static void fails(Runnable work) {
        try {
            work.run();
            System.out.println("no error");
        } catch (ClportException error) {
            System.out.println(error.reason());
        } catch (RuntimeException error) {
            System.out.println(error.getClass().getSimpleName());
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        var out = DeviceArray.zeros(double[].class, 2);
        Kinds.numbers(ONE, ONE, 0, out, true, (byte) -3, (short) 65535, 1L << 40, 7, Kinds.Mode_Negate, 0.5f);
        System.out.println((long) out.toArray()[0] + " after " + Kinds.getLaunches());

        var mixed = new Kinds.Mixed(
            new Kinds.Base((byte) 1), 0.25, new short[] {0, 0, 0, 0, 0, 30}, new Kinds.float4(0, 0, 0, 400), true);
        int[] large = new int[300];
        large[299] = 5000;
        try (var more = DeviceArray.of(Kinds.Mixed.pack(new Kinds.Mixed[] {mixed, mixed}))) {
            Kinds.structsAsync(ONE, ONE, 0, out, new Kinds.Settings(4, 2.5), mixed, new Kinds.Tight((byte) 2, 70),
                new Kinds.Large(large), more, null);
            System.out.println(out.toArray()[0] + " " + out.toArray()[1] + " " + Kinds.getInner_kept().grid()[5] + " "
                + Kinds.Mixed.unpack(more.toArray())[1].place());
        }

        var values = DeviceArray.zeros(float[].class, 3);
        var shades = DeviceArray.of(new byte[] {0, 0, 0, 51});
        var line = Texture.Form.of(2, 0, 0).withTexels(Texture.Channel.UINT8, 2);
        var colours = Texture.over(DeviceArray.of(new int[] {5, 6, 7}), Texture.Form.of(3, 0, 0).withTexels(Texture.Channel.INT32, 1));
        float[] pixels = new float[4];
        var picture = Texture.from(pixels, Texture.Form.of(2, 2, 0));
        Kinds.bindShades(Texture.over(shades, line.with(Texture.Edge.CLAMP, Texture.Mode.NORMALIZED)));
        Kinds.bindCanvas(picture);
        Kinds.setWeights(new float[] {1, 2, 3, 40});
        Kinds.textures(ONE, ONE, 0, new Kinds.View(values, colours));
        picture.download(pixels);
        System.out.println(java.util.Arrays.toString(values.toArray()) + " " + pixels[3]);

        shades.close();
        fails(() -> Kinds.textures(ONE, ONE, 0, new Kinds.View(values, colours)));
        fails(() -> Kinds.twice_float(ONE, ONE, 0, values));
        fails(() -> Kinds.twice_float(ONE, Size.of(1 << 20), 0, values));
        fails(() -> Kinds.setWeights(new float[5]));
        fails(() -> values.upload(new float[4]));
        fails(() -> Texture.from(new float[3], Texture.Form.of(2, 2, 0)));
        fails(() -> Clport.useDevice(0));

        Thread launcher = new Thread(() -> fails(() -> {
            while (true) {
                Kinds.twice_floatAsync(ONE, ONE, 0, values);
                Clport.synchronize();
            }
        }));
        launcher.start();
        Thread.sleep(50);
        values.close();
        launcher.join();
        values.close();
        fails(values::toArray);
    }
}

// Finds the edges of an image with the four kernels of sobel.cu: clport run Sobel.java
public class Sobel {
    static final int WIDTH = 640, HEIGHT = 480, BLOCKS = 64, THREADS = 128;

    static byte[] edges(byte[] image, int width, int height) {
        int[] strength = new int[width * height], strongest = new int[BLOCKS];
        byte[] result = new byte[width * height];
        // clport offload source("sobel.cu") in(image) out(result) temporary(strength, strongest) block(THREADS) \
        //     kernel(convolve(image, strength, width, height), grid((width + 15) / 16, (height + 15) / 16), block(16, 16)) \
        //     kernel(block_maxima(strength, strongest, width * height), grid(BLOCKS)) \
        //     kernel(block_maxima_in_place(strongest, BLOCKS), grid(1)) \
        //     kernel(scale(strength, strongest, result, width * height), grid(width * height / THREADS + 1))
        {
            int most = 1;
            for (int y = 1; y < height - 1; y++) {
                for (int x = 1; x < width - 1; x++) {
                    int across = 0, down = 0;
                    for (int k = -1; k <= 1; k++) {
                        int weight = 2 - k * k;
                        across += weight * ((image[(y + k) * width + x + 1] & 255) - (image[(y + k) * width + x - 1] & 255));
                        down += weight * ((image[(y + 1) * width + x + k] & 255) - (image[(y - 1) * width + x + k] & 255));
                    }
                    strength[y * width + x] = Math.abs(across) + Math.abs(down);
                    most = Math.max(most, strength[y * width + x]);
                }
            }
            for (int at = 0; at < result.length; at++) {
                result[at] = (byte) (strength[at] * 255 / most);
            }
        }
        return result;
    }

    public static void main(String[] arguments) {
        byte[] image = new byte[WIDTH * HEIGHT];
        for (int at = 0; at < image.length; at++) {
            int x = at % WIDTH - WIDTH / 2, y = at / WIDTH - HEIGHT / 2;
            image[at] = (byte) (x * x + y * y < 30000 ? 220 : 40 + at * 7 % 31);
        }
        System.out.println("edges " + java.util.Arrays.hashCode(edges(image, WIDTH, HEIGHT)));
    }
}

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;

/**
 * Sums the MD5 of every line of DIR/part*, and says whether the files, in name order, are in byte
 * order.
 */
public class Digest {
  public static void main(String[] args) throws Exception {
    List<Path> parts;
    try (var files = Files.list(Path.of(args[0]))) {
      parts = files.filter(p -> p.getFileName().toString().startsWith("part")).sorted().toList();
    }
    if (parts.isEmpty()) {
      throw new FileNotFoundException("no part files in " + args[0]);
    }
    MessageDigest md5 = MessageDigest.getInstance("MD5");
    long high = 0;
    long low = 0;
    long lines = 0;
    boolean sorted = true;
    byte[] previous = {};
    byte[] buffer = new byte[1 << 20];
    var pending = new ByteArrayOutputStream();
    for (Path part : parts) {
      try (InputStream in = Files.newInputStream(part)) {
        for (int n; (n = in.read(buffer)) > 0; ) {
          int start = 0;
          for (int i = 0; i < n; i++) {
            if (buffer[i] != '\n') {
              continue;
            }
            pending.write(buffer, start, i - start);
            byte[] line = pending.toByteArray();
            pending.reset();
            start = i + 1;
            ByteBuffer hash = ByteBuffer.wrap(md5.digest(line));
            high += hash.getLong();
            low += hash.getLong();
            lines++;
            sorted &= Arrays.compareUnsigned(previous, line) <= 0;
            previous = line;
          }
          pending.write(buffer, start, n - start);
        }
      }
      if (pending.size() > 0) {
        throw new IOException(part + " does not end with a newline");
      }
    }
    System.out.printf(
        "%016x%016x lines=%d files=%d sorted=%s%n",
        high, low, lines, parts.size(), sorted ? "yes" : "no");
  }
}

package io.kubemapreduce.runtime.engine.program.directory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_DIR;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_FIFO;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_GNUTYPE_LONGNAME;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_LINK;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_NORMAL;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_SYMLINK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.primitives.Bytes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipEncodingHelper;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
  @TempDir private Path directory;
  private int unpacked;

  @ParameterizedTest
  @ValueSource(strings = {"none", "gz", "bzip2", "xz", "zstd", "lz4-framed"})
  void aTarKeepsModesTimesAndLinks(String compression) throws Exception {
    byte[] tar =
        tar(
            entry(LF_DIR, "./", ""),
            entry(LF_NORMAL, "./a/b/é", "old"),
            entry(LF_NORMAL, "./a/b/é", "new"),
            entry(LF_SYMLINK, "python", "/usr/bin/python3"),
            entry(LF_LINK, "same", "./a/b/é"));

    Path top = unpack(compression.equals("none") ? tar : compress(compression, tar));

    assertThat(top.resolve("a/b/é")).hasContent("new");
    assertThat(top.resolve("same")).hasContent("new");
    assertThat(Files.readSymbolicLink(top.resolve("python"))).hasToString("/usr/bin/python3");
    assertThat((int) Files.getAttribute(top.resolve("same"), "unix:mode") & 07777).isEqualTo(0750);
    assertThat(Files.getLastModifiedTime(top.resolve("same")).toMillis()).isEqualTo(5_000);
  }

  @Test
  void aZipKeepsModesAndLinks() throws Exception {
    Path top = unpack(sampleZip());

    assertThat(top.resolve("a/data")).hasContent("some text");
    assertThat(modeOf(top.resolve("a/data"))).isEqualTo("rw-r-----");
    assertThat(modeOf(top.resolve("from-windows"))).isEqualTo("rwxr-xr-x");
    assertThat(Files.readSymbolicLink(top.resolve("link"))).hasToString("a/data");
  }

  @Test
  void nothingOutsideIsWrittenOrRead() throws Exception {
    Path outside = Files.createDirectory(directory.resolve("outside"));
    Path kept = Files.writeString(outside.resolve("kept"), "kept");
    String mode = modeOf(outside);
    byte[] link = entry(LF_SYMLINK, "link", "../outside");

    assertRefused(tar(entry(LF_NORMAL, "a/../../outside/new", "x")), "leads out");
    assertRefused(tar(entry(LF_NORMAL, outside + "/new", "x")), "leads out");
    assertRefused(zip(Map.of("../outside/new", 0)), "leads out");
    assertRefused(tar(link, entry(LF_NORMAL, "link/new", "x")), "link is a link");
    assertRefused(tar(link, entry(LF_NORMAL, "link/kept", "x")), "link is a link");
    assertRefused(tar(link, entry(LF_DIR, "link/", "")), "link is a link");
    assertRefused(tar(entry(LF_DIR, "link/", ""), link), "both a folder");
    assertRefused(tar(entry(LF_SYMLINK, ".", "outside")), "both a folder");
    assertRefused(tar(link, entry(LF_LINK, "copy", "link/kept")), "no earlier file");
    assertRefused(tar(entry(LF_LINK, "copy", "../outside/kept")), "leads out");
    assertRefused(tar(entry(LF_FIFO, "pipe", "")), "\"pipe\", which is no file");
    Path top = unpack(tar(entry(LF_SYMLINK, "a", "../outside/kept"), entry(LF_NORMAL, "a", "x")));

    assertThat(Files.isRegularFile(top.resolve("a"), NOFOLLOW_LINKS)).isTrue();
    assertThat(MoreFiles.listFiles(outside)).containsExactly(kept);
    assertThat(kept).hasContent("kept");
    assertThat(modeOf(outside)).isEqualTo(mode);
  }

  @Test
  void aBombIsRefusedByWhatItDeclares() throws Exception {
    assertRefused(header(LF_NORMAL, "big", "", 2L << 30), "more than 1 GiB");
    assertRefused(
        compress("gz", tar(header(LF_GNUTYPE_LONGNAME, "name", "", 1L << 30), new byte[2 << 20])),
        "header or padding of more than 1 MiB");
    assertRefused(zip(Map.of("a/".repeat(600) + "b", 0)), "more than 1,024 bytes");
    byte[][] folders = new byte[DirectoryLimits.MAX_ENTRIES + 1][];
    Arrays.fill(folders, entry(LF_DIR, "a/", ""));
    assertRefused(tar(folders), "more than 100,000");
  }

  @Test
  void aZipEntryMayNotOutgrowItsStatedSize() throws Exception {
    byte[] zip = zip(Map.of("a", 0));
    int size = new String(zip, ISO_8859_1).indexOf("PK\1\2") + 24;

    zip[size] = 2;
    assertRefused(zip, "stated size of 2");
    zip[size + 3] = 0x7f;
    assertRefused(zip, "more than 1 GiB");
  }

  @Test
  void whatIsNoWholeArchiveIsRefused() throws Exception {
    assertRefused("text".getBytes(UTF_8), "neither a zip nor a tar");
    assertRefused(compress("gz", "text".getBytes(UTF_8)), "is no tar archive");
    assertRefused(Arrays.copyOf(entry(LF_NORMAL, "a", "text"), 514), "cannot be unpacked");
    byte[] zip = zip(Map.of("a", 0));
    zip[new String(zip, ISO_8859_1).indexOf("PK\1\2") + 16] ^= 1;
    assertRefused(zip, "checksum is wrong");
  }

  @Test
  void damageAnywhereIsHarmlessOrRefused() throws Exception {
    byte[] tar = tar(entry(LF_NORMAL, "a/b", "text"), entry(LF_SYMLINK, "c", "a/b"));
    Random random = new Random(1);
    int refused = 0;
    for (byte[] sound : List.of(tar, compress("gz", tar), sampleZip())) {
      for (int i = 0; i < 200; i++) {
        byte[] damaged = sound.clone();
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
        try {
          unpack(damaged);
        } catch (FatalException e) {
          assertThat(e).hasMessageStartingWith("The archive s3://b/env ");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(200);
  }

  @Test
  void aPackedDirectoryComesBackTheSame() throws Exception {
    Path source = directory.resolve("source");
    Path file = Files.createDirectories(source.resolve("é".repeat(100))).resolve(".hidden");
    Files.setPosixFilePermissions(
        Files.writeString(file, "text"), PosixFilePermissions.fromString("rwxr-----"));
    Files.createSymbolicLink(source.resolve("link"), Path.of("/" + "x".repeat(150)));
    Files.createDirectory(source.resolve("empty"));
    ByteArrayOutputStream tar = new ByteArrayOutputStream();
    new DiskDirectory(source).pack(tar);

    Path top = unpack(tar.toByteArray());

    assertThat(modeOf(top.resolve(source.relativize(file)))).isEqualTo("rwxr-----");
    String digest = new DiskDirectory(source).digest();
    assertThat(new DiskDirectory(top).digest()).isEqualTo(digest);
    Files.writeString(file, "next");
    assertThat(new DiskDirectory(source).digest()).isNotEqualTo(digest);
  }

  private void assertRefused(byte[] archive, String words) {
    assertThatThrownBy(() -> unpack(archive))
        .isInstanceOf(FatalException.class)
        .hasMessageContainingAll("s3://b/env", words);
  }

  private Path unpack(byte[] archive) throws IOException {
    Path top = directory.resolve("top-" + unpacked++);
    new Archive(Location.parse("s3://b/env"), Files.write(directory.resolve("archive"), archive))
        .unpackTo(top);
    return top;
  }

  private static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  /** Takes a file's content, or a link's target. */
  private static byte[] entry(byte type, String name, String text) throws IOException {
    if (type != LF_NORMAL) {
      return header(type, name, text, 0);
    }
    return Bytes.concat(
        header(type, name, "", text.length()), Arrays.copyOf(text.getBytes(UTF_8), 512));
  }

  private static byte[] header(byte type, String name, String target, long size)
      throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name, type, true);
    entry.setLinkName(target);
    entry.setSize(size);
    entry.setMode(04750);
    entry.setModTime(5_000);
    byte[] header = new byte[512];
    entry.writeEntryHeader(header, ZipEncodingHelper.getZipEncoding(UTF_8), false);
    return header;
  }

  private static byte[] tar(byte[]... entries) {
    byte[] all = Bytes.concat(entries);
    return Arrays.copyOf(all, all.length + 1024);
  }

  private static byte[] sampleZip() throws IOException {
    return zip(new TreeMap<>(Map.of("a/data", 0100640, "from-windows", 0, "link", 0120777)));
  }

  private static byte[] zip(Map<String, Integer> modes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
      for (Map.Entry<String, Integer> file : modes.entrySet()) {
        ZipArchiveEntry entry = new ZipArchiveEntry(file.getKey());
        entry.setTime(1_000_000_000_000L);
        if (file.getValue() != 0) {
          entry.setUnixMode(file.getValue());
        }
        zip.putArchiveEntry(entry);
        zip.write((entry.isUnixSymlink() ? "a/data" : "some text").getBytes(UTF_8));
        zip.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] compress(String compression, byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(compression, bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}

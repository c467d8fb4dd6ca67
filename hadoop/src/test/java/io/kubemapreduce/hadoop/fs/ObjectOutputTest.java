package io.kubemapreduce.hadoop.fs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.storage.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Overwriting a file, which must be there, whole, whatever fails. */
class ObjectOutputTest {
  private static final Location TARGET = Location.parse("/centres");
  private static final byte[] NEW = "new".getBytes(UTF_8);

  @TempDir private Path folder;
  private Store store;

  @BeforeEach
  void writeTheOldFile() throws IOException {
    Files.writeString(folder.resolve("centres"), "old");
    store = DiskStore.confinedTo(folder);
  }

  @Test
  void theNewFileTakesItsPlaceOnClosing() throws IOException {
    try (OutputStream out = new ObjectOutput(store, TARGET)) {
      out.write(NEW);
      assertThat(folder.resolve("centres")).hasContent("old");
    }

    assertOnlyFileIs("new");
  }

  @Test
  void itStaysIfTheUploadCannotBeCompleted() throws IOException {
    Store refusing =
        (Store)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> {
                  if (Set.of("complete", "replace").contains(method.getName())) {
                    throw new IOException("outage");
                  }
                  return method.invoke(store, arguments);
                });
    OutputStream out = new ObjectOutput(refusing, TARGET);
    out.write(NEW);

    assertThatIOException().isThrownBy(out::close).withMessage("outage");
    assertOnlyFileIs("old");
  }

  @Test
  void itStaysIfTheStreamIsClosedAfterAFailedWrite() throws IOException {
    OutputStream out = new ObjectOutput(store, TARGET);
    out.write(NEW);
    assertThatIndexOutOfBoundsException().isThrownBy(() -> out.write(NEW, 0, 9));

    assertThatIOException()
        .isThrownBy(out::close)
        .withMessageContaining("/centres is left as it was");
    assertOnlyFileIs("old");
  }

  @Test
  void itStaysIfTheTaskWasStopped() throws IOException {
    OutputStream out = new ObjectOutput(store, TARGET);
    out.write(NEW);
    Thread.currentThread().interrupt();

    try {
      assertThatIOException().isThrownBy(out::close).withMessageContaining("is left as it was");
    } finally {
      Thread.interrupted();
    }
    assertOnlyFileIs("old");
  }

  @Test
  void itStaysIfTheStoppedTaskHasSwallowedItsInterrupt() throws IOException {
    OutputStream out = new ObjectOutput(store, TARGET);
    out.write(NEW);
    Transfers attempt = new Transfers();
    attempt.stop();

    assertThatIOException()
        .isThrownBy(
            () ->
                attempt.within(
                    () -> {
                      out.close();
                      return out;
                    }))
        .withMessageContaining("is left as it was");
    assertOnlyFileIs("old");
  }

  @Test
  void itStaysIfTheSourceOfACopyBreaksOff() throws IOException {
    InputStream broken = InputStream.nullInputStream();
    broken.close();
    InputStream source = new SequenceInputStream(new ByteArrayInputStream(NEW), broken);

    assertThatIOException().isThrownBy(() -> ObjectOutput.copy(source, store, TARGET));
    assertOnlyFileIs("old");
  }

  private void assertOnlyFileIs(String content) {
    assertThat(folder.toFile().list()).containsExactly("centres");
    assertThat(folder.resolve("centres")).hasContent(content);
  }
}

package io.kubemapreduce.runtime.engine.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.input.format.ChunkBytes;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.DamagedFileException;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads the headers of CSV files. */
public final class CsvHeaders {
  private CsvHeaders() {}

  /** Reads the header of the first file that has any rows. */
  public static Optional<CsvHeader> firstOf(
      List<InputFile> files, InputOpener opener, InputFormat format) throws IOException {
    for (InputFile file : files) {
      try (ChunkBytes top = ChunkBytes.open(new Chunk(file, 0, 0), opener, format).orElseThrow()) {
        List<Text> header =
            CsvLayout.read(new CsvScanner(top, format), format, file.location()).header();
        if (!header.isEmpty()) {
          return Optional.of(of(file.location(), header));
        }
      } catch (DamagedFileException e) {
        if (format.options().skip().files() == 0) {
          throw e;
        }
      }
    }
    return Optional.empty();
  }

  static CsvHeader of(Location file, List<Text> header) {
    return new CsvHeader(
        file,
        header.stream().map(name -> new String(name.toByteArray(), ISO_8859_1).trim()).toList());
  }
}

package io.kubemapreduce.crds.yaml;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Parses a file into SnakeYAML's nodes. Unlike Jackson's tree, they know their lines, keep each
 * value as it was written, and follow aliases.
 */
final class YamlFile {
  /** About what a cluster would store. It also stops a data file that was named by mistake. */
  private static final int MAX_BYTES = 1 << 20;

  private YamlFile() {}

  /** Returns the file's documents. Empty ones are left out, as kubectl does. */
  static List<Field> documents(Path file) throws InvalidJobException {
    return documents(
        text(file), mark -> mark == null ? file.toString() : file + ":" + Field.line(mark));
  }

  static List<Field> documents(String text, Function<@Nullable Mark, String> places)
      throws InvalidJobException {
    StreamReader reader = new StreamReader(text);
    LoaderOptions options = new LoaderOptions();
    Composer composer = new Composer(new ParserImpl(reader, options), new Resolver(), options);
    List<Field> documents = new ArrayList<>();
    try {
      while (composer.checkNode()) {
        Node document = composer.getNode();
        if (!document.getTag().equals(Tag.NULL)) {
          documents.add(new Field(places, "", document.getStartMark(), document));
        }
      }
    } catch (MarkedYAMLException e) {
      throw syntaxError(places.apply(e.getProblemMark()), e);
    } catch (ReaderException e) {
      throw new InvalidJobException(
          places.apply(null),
          "YAML does not allow the character U+%04X".formatted(e.getCodePoint()));
    } catch (YAMLException e) {
      throw new InvalidJobException(
          places.apply(reader.getMark()),
          "the YAML is nested too deep or has too many aliases (" + e.getMessage() + ")");
    }
    return documents;
  }

  /** Leaves out the exception's excerpt of the file, which may hold a secret. */
  private static InvalidJobException syntaxError(String place, MarkedYAMLException e) {
    Mark start = e.getContextMark();
    String context = start == null ? "" : ", " + e.getContext() + " from line " + Field.line(start);
    return new InvalidJobException(place, "this is not valid YAML: " + e.getProblem() + context);
  }

  private static String text(Path file) throws InvalidJobException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new InvalidJobException(file.toString(), "a job's file may not be larger than 1 MiB");
      }
      StringWriter decoded = new StringWriter();
      Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes));
      reader.transferTo(decoded);
      // A block of text at the end of the file keeps its last newline, whatever the editor did.
      String text = decoded.toString();
      return text.endsWith("\n") ? text : text + "\n";
    } catch (IOException e) {
      throw new InvalidJobException(file.toString(), whyUnreadable(e));
    }
  }

  private static String whyUnreadable(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file";
    }
    if (e instanceof AccessDeniedException) {
      return "you have no permission to read the file";
    }
    if (e instanceof CharacterCodingException) {
      return "the file is not UTF-8 text; save it as UTF-8";
    }
    return "the file cannot be read (" + e.getMessage() + ")";
  }
}

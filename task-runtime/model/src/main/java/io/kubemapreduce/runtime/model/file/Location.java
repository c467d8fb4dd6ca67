package io.kubemapreduce.runtime.model.file;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A file or a folder. The key is plain text, never percent-encoded.
 *
 * @param root the bucket or the dataset; empty on the local disk
 * @param key the path below the root, with no slash at either end
 */
public record Location(Location.Scheme scheme, String root, String key) {
  private static final Pattern URL = Pattern.compile("(\\w+)://([^/]*)/?(.*)", Pattern.DOTALL);

  /** The kinds of storage. */
  public enum Scheme {
    FILE,
    S3,
    NODE
  }

  /** Reads a URL or an absolute path. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Location parse(String text) {
    return parse(text, Path.of("/"));
  }

  /** Reads a URL or a path, which may be relative to a directory. */
  public static Location parse(String text, Path base) {
    Matcher url = URL.matcher(text);
    if (!url.matches()) {
      return of(base.resolve(text));
    }
    String key = CharMatcher.is('/').trimTrailingFrom(url.group(3));
    return switch (url.group(1)) {
      case "s3", "s3a" -> new Location(Scheme.S3, url.group(2), key);
      case "node" -> new Location(Scheme.NODE, url.group(2), key);
      default ->
          throw new FatalException(text + " is not a path, nor an s3://, s3a:// or node:// URL.");
    };
  }

  public static Location of(Path path) {
    return new Location(Scheme.FILE, "", path.toAbsolutePath().normalize().toString().substring(1));
  }

  /** Returns what is at a relative path inside this folder. */
  public Location child(String path) {
    return withKey(prefix() + path);
  }

  public Location withKey(String newKey) {
    return new Location(scheme, root, newKey);
  }

  /** Returns what the keys inside this folder start with. */
  public String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  /** Whether a location is this one, or is in it at any depth. */
  public boolean contains(Location other) {
    return equals(other.withKey(key)) && other.prefix().startsWith(prefix());
  }

  /** Returns the relative path of something in this folder. */
  public String pathTo(Location inner) {
    return inner.key.substring(prefix().length());
  }

  /** Returns the folders that hold this location, the outermost first. */
  public List<Location> ancestors() {
    List<String> names = namesOf(key);
    return IntStream.range(0, names.size())
        .mapToObj(depth -> withKey(String.join("/", names.subList(0, depth))))
        .toList();
  }

  public Location parent() {
    return withKey(key.substring(0, Math.max(0, key.lastIndexOf('/'))));
  }

  /** Returns the last segment. */
  public String name() {
    return key.substring(key.lastIndexOf('/') + 1);
  }

  @JsonValue
  @Override
  public String toString() {
    return switch (scheme) {
      case FILE -> "/" + key;
      case S3 -> "s3://" + root + "/" + key;
      case NODE -> "node://" + root + "/" + key;
    };
  }

  /** Returns the segments of a key. */
  public static List<String> namesOf(String key) {
    return key.isEmpty() ? List.of() : Splitter.on('/').splitToList(key);
  }
}

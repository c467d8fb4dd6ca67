package io.kubemapreduce.hadoop.isolation;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.AbstractFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableFactories;
import org.apache.hadoop.io.WritableName;
import org.apache.hadoop.io.compress.CodecPool;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.thirdparty.com.google.common.cache.Cache;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The static fields in which Hadoop's core keeps what a task gives it. Left alone, they would hand
 * an attempt's classes to the next, and keep them in memory. Hadoop has no call to clear most of
 * them.
 */
public final class HadoopStatics {
  private static final String OWN_RESOURCES =
      "(core|hdfs|hdfs-rbf|mapred|yarn)-(default|site)\\.xml";

  private final List<Registry> registries;

  /** A map, and what it held before any attempt. */
  private record Registry(Map<Object, Object> entries, Map<Object, Object> initial) {
    void restore() {
      entries
          .entrySet()
          .removeIf(entry -> belongsToAJob(entry.getKey()) || belongsToAJob(entry.getValue()));
      entries.putAll(initial);
      for (Object value : entries.values()) {
        if (value instanceof Configurable comparator) {
          comparator.setConf(null);
        }
      }
    }
  }

  /** Must precede all attempts, on a thread whose context class loader is Hadoop's. */
  public HadoopStatics() {
    // Each key type registers its comparator once, and a task may put another in its place.
    Stream.of(
            BooleanWritable.class,
            ByteWritable.class,
            BytesWritable.class,
            DoubleWritable.class,
            FloatWritable.class,
            IntWritable.class,
            LongWritable.class,
            MD5Hash.class,
            NullWritable.class,
            ShortWritable.class,
            Text.class)
        .forEach(WritableComparator::get);
    // Reading this ties it to Hadoop's loader. A job's codecs reach it through the settings.
    read(CompressionCodecFactory.class, "CODEC_PROVIDERS");
    registries =
        Stream.of(
                read(WritableComparator.class, "comparators"),
                read(WritableFactories.class, "CLASS_TO_FACTORY"),
                read(WritableName.class, "NAME_TO_CLASS"),
                read(WritableName.class, "CLASS_TO_NAME"),
                read(ReflectionUtils.class, "CONSTRUCTOR_CACHE"),
                read(AbstractFileSystem.class, "CONSTRUCTOR_CACHE"),
                read(FileSystem.class, "SERVICE_FILE_SYSTEMS"),
                read(FileSystem.class, "statisticsTable"),
                read(CodecPool.class, "compressorPool"),
                read(CodecPool.class, "decompressorPool"),
                read(CodecPool.class, "compressorCounts"),
                read(CodecPool.class, "decompressorCounts"))
            .flatMap(Optional::stream)
            .map(HadoopStatics::registryOf)
            .toList();
  }

  /** Closes the file systems, each of which has its first user's settings, and forgets the rest. */
  public void reset() throws IOException {
    try {
      FileSystem.closeAll();
    } finally {
      registries.forEach(Registry::restore);
      write(FileSystem.class, "FILE_SYSTEMS_LOADED", false);
      write(ReflectionUtils.class, "serialFactory", null);
      // Hadoop's own are added once, by the classes that need them.
      read(Configuration.class, "defaultResources")
          .ifPresent(
              names -> ((List<?>) names).removeIf(name -> !name.toString().matches(OWN_RESOURCES)));
    }
  }

  @SuppressWarnings("unchecked") // Entries are only removed and put back.
  private static Registry registryOf(Object field) {
    Map<Object, Object> entries =
        (Map<Object, Object>) (field instanceof Cache<?, ?> cache ? cache.asMap() : field);
    return new Registry(entries, new HashMap<>(entries));
  }

  private static boolean belongsToAJob(Object held) {
    return (held instanceof Class<?> type ? type : held.getClass()).getClassLoader()
        instanceof JobLoader;
  }

  /** A field may be missing where a job has brought another version of the class. */
  private static Optional<Object> read(Class<?> owner, String name) {
    Field field = FieldUtils.getDeclaredField(owner, name, true);
    try {
      return field == null ? Optional.empty() : Optional.ofNullable(field.get(null));
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static void write(Class<?> owner, String name, @Nullable Object value) {
    Field field = FieldUtils.getDeclaredField(owner, name, true);
    try {
      if (field != null) {
        field.set(null, value);
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}

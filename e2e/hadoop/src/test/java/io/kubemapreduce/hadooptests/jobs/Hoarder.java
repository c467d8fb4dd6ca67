package io.kubemapreduce.hadooptests.jobs;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.management.ObjectName;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableFactories;
import org.apache.hadoop.io.WritableName;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.zlib.BuiltInZlibDeflater;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * A map for each line, which hands its classes to all that would keep them. The driver then prints
 * the JVM's live objects. The jar must offer the codec and the JDBC driver as services, and the
 * third argument is a native library.
 */
public final class Hoarder {
  private Hoarder() {}

  public static void main(String[] args) throws Exception {
    Job job = Jobs.between(new Configuration(), args);
    job.getConfiguration().set("hoarder.library", args[2]);
    job.getConfiguration().set("fs.own.impl", OwnFiles.class.getName());
    job.setInputFormatClass(NLineInputFormat.class);
    job.setMapperClass(Hoard.class);
    job.setOutputKeyClass(Key.class);
    job.setMaxMapAttempts(1);
    job.setMaxReduceAttempts(1);
    int status = Jobs.run(job);
    System.out.println(
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {null},
                new String[] {String[].class.getName()}));
    System.exit(status);
  }

  static final class Hoard extends Mapper<LongWritable, Text, Key, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      Configuration settings = context.getConfiguration();
      WritableName.setName(Key.class, "key");
      WritableFactories.setFactory(Key.class, Key::new);
      WritableComparator.get(Text.class, settings);
      FileSystem.get(URI.create("own:///"), settings);
      System.load(settings.get("hoarder.library"));
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("a hook ran")));
      CompressionCodec codec = new CompressionCodecFactory(settings).getCodec(new Path("a.own"));
      codec.createOutputStream(OutputStream.nullOutputStream()).close();
      Key key = ReflectionUtils.copy(settings, new Key(), new Key());
      key.set(line);
      try {
        boolean isOwn =
            codec instanceof OwnCodec && DriverManager.getDriver("jdbc:own") instanceof OwnDriver;
        context.write(key, new Text(Boolean.toString(isOwn)));
      } catch (SQLException e) {
        throw new IOException(e);
      }
    }
  }

  static final class Key extends Text {
    static {
      WritableComparator.define(Key.class, new Text.Comparator() {});
    }
  }

  static final class OwnFiles extends RawLocalFileSystem {}

  /** A codec whose compressor goes into Hadoop's pool. */
  public static final class OwnCodec extends DefaultCodec {
    @Override
    public Class<? extends Compressor> getCompressorType() {
      return OwnCompressor.class;
    }

    @Override
    public Compressor createCompressor() {
      return new OwnCompressor();
    }

    @Override
    public String getDefaultExtension() {
      return ".own";
    }
  }

  static final class OwnCompressor extends BuiltInZlibDeflater {}

  /** A driver that can be found, and no more. */
  public static final class OwnDriver implements Driver {
    static {
      try {
        DriverManager.registerDriver(new OwnDriver());
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public boolean acceptsURL(String url) {
      return url.equals("jdbc:own");
    }

    @Override
    public Connection connect(String url, Properties settings) {
      return null;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties settings) {
      return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
      return 1;
    }

    @Override
    public int getMinorVersion() {
      return 0;
    }

    @Override
    public boolean jdbcCompliant() {
      return false;
    }

    @Override
    public Logger getParentLogger() {
      return Logger.getGlobal();
    }
  }
}

package io.kubemapreduce.hadooptests.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.MapFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.log4j.Logger;

/** Writes a MapFile of its own Writables with LZ4. The driver then looks up the first line. */
public final class Lookup extends Configured implements Tool {
  @Override
  public int run(String[] args) throws Exception {
    Job job = Jobs.between(getConf(), args);
    job.setMapperClass(Wrap.class);
    job.setOutputKeyClass(LongWritable.class);
    job.setOutputValueClass(Line.class);
    job.setOutputFormatClass(MapFileOutputFormat.class);
    MapFileOutputFormat.setOutputCompressorClass(job, Lz4Codec.class);
    SequenceFileOutputFormat.setOutputCompressionType(job, SequenceFile.CompressionType.BLOCK);
    int status = Jobs.run(job);
    Logger.getLogger("lookup").error("the driver looks");
    try (MapFile.Reader reader =
        new MapFile.Reader(
            new Path(args[1], "part-r-00000"), FileSystem.get(getConf()).getConf())) {
      Files.writeString(
          java.nio.file.Path.of(args[1] + ".found"),
          reader.get(new LongWritable(0), new Line()).toString(),
          UTF_8);
    }
    return status;
  }

  static final class Line extends Text {}

  static final class Wrap extends Mapper<LongWritable, Text, LongWritable, Line> {
    @Override
    protected void map(LongWritable offset, Text text, Context context)
        throws IOException, InterruptedException {
      Line line = new Line();
      line.set(text);
      context.write(offset, line);
    }
  }
}

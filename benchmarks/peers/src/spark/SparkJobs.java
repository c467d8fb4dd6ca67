import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.split;

import java.util.Arrays;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** spark|spark-df wordcount|sort IN OUT. Settings come from the spark.* system properties. */
public class SparkJobs {
  public static void main(String[] args) {
    boolean wordcount = args[1].equals("wordcount");
    if (args[0].equals("spark")) {
      rdd(wordcount, args[2], args[3]);
    } else {
      dataFrame(wordcount, args[2], args[3]);
    }
  }

  static void rdd(boolean wordcount, String in, String out) {
    try (var spark = new JavaSparkContext(new SparkConf())) {
      JavaRDD<String> lines = spark.textFile(in, 2);
      JavaRDD<String> result =
          wordcount
              ? lines
                  .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                  .filter(word -> !word.isEmpty())
                  .mapToPair(word -> new Tuple2<>(word, 1))
                  .reduceByKey(Integer::sum, 2)
                  .map(t -> t._1() + "\t" + t._2())
              : lines.mapToPair(line -> new Tuple2<>(line, (Void) null)).sortByKey(true, 2).keys();
      result.saveAsTextFile(out);
    }
  }

  static void dataFrame(boolean wordcount, String in, String out) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> lines = spark.read().text(in);
    Dataset<Row> result =
        wordcount
            ? lines
                .select(explode(split(col("value"), " ")).as("word"))
                .where(col("word").notEqual(""))
                .groupBy("word")
                .count()
                .select(concat_ws("\t", col("word"), col("count")))
            : lines.orderBy("value");
    result.write().text(out);
    spark.stop();
  }
}

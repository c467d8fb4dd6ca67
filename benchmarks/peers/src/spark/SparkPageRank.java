import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Ten rounds of PageRank in whole numbers: IN OUT. The links are cached in the partitions that the
 * sums arrive in, so a round is one hash join and one shuffle of partial sums. The plan grows only
 * linearly, so cutting its lineage gains nothing.
 */
public class SparkPageRank {
  static final int ROUNDS = 10;

  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> links =
        spark
            .read()
            .schema("page INT, target INT")
            .option("sep", "\t")
            .csv(args[0])
            .repartition(col("page"))
            .groupBy("page")
            .agg(collect_list("target").as("targets"))
            .cache();
    Column rank = expr("150000000 + coalesce(received, 0) * 85 div 100");
    Dataset<Row> received = give(links.withColumn("rank", lit(1_000_000_000L)));
    for (int round = 2; round <= ROUNDS; round++) {
      received =
          give(links.join(received.hint("shuffle_hash"), "page", "left").withColumn("rank", rank));
    }
    // Pages with no targets give nothing, so only this last join needs them.
    links
        .select("page")
        .join(received.hint("shuffle_hash"), "page", "full")
        .select(concat_ws("\t", col("page"), rank))
        .write()
        .text(args[1]);
    spark.stop();
  }

  static Dataset<Row> give(Dataset<Row> pages) {
    return pages
        .withColumn("share", expr("rank div size(targets)"))
        .select(explode(col("targets")).as("page"), col("share"))
        .groupBy("page")
        .agg(sum("share").as("received"));
  }
}

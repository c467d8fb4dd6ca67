import org.apache.spark.sql.SparkSession;

/** Sums the fares of each station: parquet|json IN OUT. The schema spares a pass to infer it. */
public class SparkFares {
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark
        .read()
        .format(args[0])
        .schema("origin STRING, cents LONG")
        .load(args[1])
        .groupBy("origin")
        .sum("cents")
        .write()
        .option("sep", "\t")
        .csv(args[2]);
    spark.stop();
  }
}

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Gives each order the name of its product: IN OUT. A broadcast beats a shuffled hash join. */
public class SparkJoin {
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> orders = csv(spark, args[0] + "/orders", "order LONG, product INT, quantity INT");
    Dataset<Row> products = csv(spark, args[0] + "/products", "product INT, name STRING");
    orders
        .join(products.hint("broadcast"), "product", "left")
        .select("order", "name", "quantity")
        .write()
        .csv(args[1]);
    spark.stop();
  }

  static Dataset<Row> csv(SparkSession spark, String path, String schema) {
    return spark.read().schema(schema).option("header", true).csv(path);
  }
}

package io.kubemapreduce.examples;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.util.Iterator;
import java.util.List;

/** Gives each order the name of its product. An order for an unknown product gets no name. */
public final class Join implements Job {
  /** False sorts first, so a product, whose number is unique, arrives before its orders. */
  private record Key(int product, boolean isOrder) {}

  /** An order's number and quantity, or a product's name. */
  private record Value(Text label, int quantity) {}

  @Override
  public Pipeline<?, ?> define(TaskContext context) {
    return Input.csv()
        .map(
            Codecs.record(Key.class),
            Codecs.record(Value.class),
            (offset, row, out) -> map(context.inputFile(), row, out))
        .groupBy(Codecs.INT, Key::product)
        .reduce(Join::reduce);
  }

  private static void map(String file, Row row, Emitter<Key, Value> out) {
    int product = row.get("product").toInt();
    if (file.endsWith("/products.csv")) {
      out.emit(new Key(product, false), new Value(row.get("name"), 0));
    } else {
      out.emit(new Key(product, true), new Value(row.get("order"), row.get("quantity").toInt()));
    }
  }

  private static void reduce(Key first, Iterable<Value> values, Output out) {
    Iterator<Value> rest = values.iterator();
    Text name = first.isOrder() ? Text.of("") : rest.next().label();
    rest.forEachRemaining(order -> out.write(List.of(order.label(), name, order.quantity())));
  }
}

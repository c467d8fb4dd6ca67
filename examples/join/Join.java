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
  private record Order(Text number, int quantity) {}

  @Override
  public Pipeline<Integer, ?> define(TaskContext context) {
    Pipeline<Integer, Text> products =
        Input.csv().named("products").map(Codecs.INT, Codecs.TEXT, Join::mapProduct);
    Pipeline<Integer, Order> orders =
        Input.csv().named("orders").map(Codecs.INT, Codecs.record(Order.class), Join::mapOrder);
    return products.join(orders).reduce(Join::reduce);
  }

  private static void mapProduct(Long offset, Row row, Emitter<Integer, Text> out) {
    out.emit(row.get("product").toInt(), row.get("name"));
  }

  private static void mapOrder(Long offset, Row row, Emitter<Integer, Order> out) {
    out.emit(row.get("product").toInt(), new Order(row.get("order"), row.get("quantity").toInt()));
  }

  private static void reduce(
      Integer product, Iterable<Text> names, Iterable<Order> orders, Output out) {
    Iterator<Text> known = names.iterator();
    Text name = known.hasNext() ? known.next() : Text.of("");
    for (Order order : orders) {
      out.write(List.of(order.number(), name, order.quantity()));
    }
  }
}

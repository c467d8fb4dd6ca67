package io.kubemapreduce.api;

/** Gives a mapper its rows as Java records. A test may have given it those already. */
record BindingMapper<I, R, K, V>(RowBinder binder, Mapper<I, R, K, V> mapper)
    implements Mapper<I, R, K, V> {
  @Override
  @SuppressWarnings("unchecked") // The binder is that of R.
  public void map(I key, R record, Emitter<K, V> out) throws Exception {
    mapper.map(key, record instanceof Row row ? (R) binder.bind(row) : record, out);
  }

  @Override
  public void setup(Emitter<K, V> out) throws Exception {
    mapper.setup(out);
  }

  @Override
  public void cleanup(Emitter<K, V> out) throws Exception {
    mapper.cleanup(out);
  }
}

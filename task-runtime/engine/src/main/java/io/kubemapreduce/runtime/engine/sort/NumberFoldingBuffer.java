package io.kubemapreduce.runtime.engine.sort;

/**
 * Folds short keys in a {@link NumberTable}, and the rest as any other {@link FoldingBuffer} does.
 */
final class NumberFoldingBuffer extends FoldingBuffer {
  /**
   * A key's share of the table while that doubles, and its record once it has left for the sort.
   */
  private static final int BYTES_PER_KEY = 104 + INDEX_BYTES_PER_RECORD;

  private final NumberFold fold;
  private final NumberTable table;
  private final NumberTable.Outlet toSlowTable = this::add;
  private final NumberTable.Outlet toSort = this::addUnfolded;

  NumberFoldingBuffer(SortSpace space, NumberFold fold) {
    super(space, fold);
    this.fold = fold;
    table = space.memory().numberTable();
  }

  @Override
  void foldAll(RecordBatch batch) {
    table.addAll(batch, fold, toSlowTable, toSort);
  }

  @Override
  long neededBytes() {
    return super.neededBytes() + (long) table.keys() * BYTES_PER_KEY;
  }

  @Override
  int keys() {
    return super.keys() + table.keys();
  }

  @Override
  void drain() {
    table.drain(fold.valueBytes(), toSort);
    super.drain();
  }

  private void addUnfolded(byte[] bytes, int start, int keyLength, int valueLength) {
    list(arena.add(bytes, start, keyLength, valueLength));
  }
}

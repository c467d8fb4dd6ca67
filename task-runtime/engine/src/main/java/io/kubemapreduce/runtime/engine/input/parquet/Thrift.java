package io.kubemapreduce.runtime.engine.input.parquet;

import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/**
 * Parses a footer or a page header from memory. No string or list may declare more than the bytes
 * that are left, and their objects count against a budget. Thrift itself limits nesting.
 */
final class Thrift {
  private static final int STRUCT_BYTES = 96;
  private static final int ELEMENT_BYTES = 24;

  private Thrift() {}

  /**
   * Fills a structure and moves past it, or returns false if the bytes end before it does.
   *
   * @param name what to call it in a message
   */
  static boolean read(TBase<?, ?> structure, PageBytes in, String name) {
    Source source = new Source(in, new MemoryBudget(name));
    try {
      structure.read(new Protocol(source));
      return true;
    } catch (UnsupportedException e) {
      throw e;
    } catch (TException | RuntimeException e) {
      if (source.hasEnded) {
        return false;
      }
      throw new MalformedException(name + " cannot be parsed", e);
    }
  }

  private static final class Protocol extends TCompactProtocol {
    private final Source source;

    Protocol(Source source) {
      super(source);
      this.source = source;
    }

    @Override
    public TStruct readStructBegin() throws TException {
      source.memory.reserve(STRUCT_BYTES);
      return super.readStructBegin();
    }

    @Override
    public TList readListBegin() throws TException {
      TList list = super.readListBegin();
      source.require(list.size);
      source.memory.reserve((list.size + 1L) * ELEMENT_BYTES);
      return list;
    }
  }

  private static final class Source extends TTransport {
    final PageBytes in;
    final MemoryBudget memory;
    boolean hasEnded;

    Source(PageBytes in, MemoryBudget memory) {
      this.in = in;
      this.memory = memory;
    }

    void require(long count) throws TTransportException {
      if (count > in.remaining()) {
        hasEnded = true;
        throw new TTransportException(TTransportException.END_OF_FILE);
      }
    }

    @Override
    public void checkReadBytesAvailable(long count) throws TTransportException {
      require(count);
      memory.reserve(Math.max(0, count) + ELEMENT_BYTES);
    }

    @Override
    public int read(byte[] bytes, int start, int length) throws TTransportException {
      require(length);
      System.arraycopy(in.array(), in.take(length), bytes, start, length);
      return length;
    }

    @Override
    public TConfiguration getConfiguration() {
      return TConfiguration.DEFAULT;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void open() {}

    @Override
    public void close() {}

    @Override
    public void updateKnownMessageSize(long size) {}

    @Override
    public void resetMessageSizeAndConsumedBytes(long size) {}
  }
}

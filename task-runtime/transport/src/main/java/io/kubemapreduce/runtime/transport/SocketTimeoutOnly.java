package io.kubemapreduce.runtime.transport;

import java.io.IOException;
import okhttp3.Interceptor;
import okhttp3.Response;

/**
 * Leaves the timing of a body's reads to the socket, which has the same limit. OkHttp's own timer
 * wakes another thread for every 8 KiB.
 */
public final class SocketTimeoutOnly implements Interceptor {
  @Override
  public Response intercept(Chain chain) throws IOException {
    Response response = chain.proceed(chain.request());
    if (response.body().contentLength() != 0) {
      response.body().source().timeout().clearTimeout();
    }
    return response;
  }
}

package io.cistern.job;

import static java.util.Objects.requireNonNull;

import io.cistern.container.Store;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Reducer;
import org.jspecify.annotations.Nullable;

/** A reducer of a {@link StoreJob}. It has the store from {@code setup} to {@code cleanup}. */
public abstract class StoreReducer<KeyInT, ValueInT, KeyOutT, ValueOutT>
    extends Reducer<KeyInT, ValueInT, KeyOutT, ValueOutT> {
  private @Nullable Store store;

  protected final Store store() {
    return requireNonNull(store, "The task is not running");
  }

  @Override
  public final void run(Context context) throws IOException, InterruptedException {
    TaskStore.run(
        context,
        opened -> {
          store = opened;
          super.run(context);
        });
  }
}

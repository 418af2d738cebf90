package io.cistern.benchmark;

/** What can be chosen with {@code --rows}, in the order of a whole run. */
enum Topic {
  IMPORT,
  BILL,
  SIZE,
  MONTH,
  FEED,
  SINGLE_ROWS,
  BY_TIME,
  HISTORY,
  PACKED,
  BULK,
  SNAPSHOT,
  REAL_FILES,
  COMMANDS,
  OTHER_CALLS,
  SCALE,
  ACCOUNTS,
  APPROVE;

  boolean isFor(Product product) {
    return product == Product.CISTERN || compareTo(FEED) <= 0;
  }

  void measure(Bench bench, Product product) throws Exception {
    switch (this) {
      case IMPORT -> SideBySide.load(bench, product);
      case BILL -> SideBySide.bill(bench, product);
      case SIZE -> SideBySide.size(bench, product);
      case MONTH -> SideBySide.month(bench, product);
      case FEED -> SideBySide.feed(bench, product);
      case SINGLE_ROWS -> new SingleRows(bench).measure();
      case BY_TIME -> Variations.byTime(bench);
      case HISTORY -> Variations.history(bench);
      case PACKED -> Variations.packed(bench);
      case BULK -> Variations.bulk(bench);
      case SNAPSHOT -> SnapshotScans.measure(bench);
      case REAL_FILES -> RealFiles.measure(bench);
      case COMMANDS -> new Commands(bench).measure();
      case OTHER_CALLS -> OtherCalls.measure(bench);
      case SCALE -> Variations.scale(bench);
      case ACCOUNTS -> Variations.accounts(bench);
      case APPROVE -> Variations.approve(bench);
    }
  }
}

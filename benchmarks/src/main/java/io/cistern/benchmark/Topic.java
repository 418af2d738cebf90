package io.cistern.benchmark;

/** What can be chosen with {@code --rows}, in the order of a whole run. */
enum Topic {
  IMPORT,
  BILL,
  SIZE,
  MONTH,
  FEED;

  boolean isFor(Product product) {
    return product == Product.CISTERN || compareTo(FEED) <= 0;
  }

  void measure(Bench bench, Product product) throws Exception {
    switch (this) {
      case IMPORT -> SideBySide.load(bench, product);
      case SIZE -> SideBySide.size(bench, product);
      case BILL -> SideBySide.bill(bench, product);
      case MONTH -> SideBySide.month(bench, product);
      case FEED -> SideBySide.feed(bench, product);
    }
  }
}

package io.cistern.cli.frame;

/** How a command ended. Scripts rely on the codes. */
public enum ExitStatus {
  DONE(0),
  FAILED(1),
  WRONG_CALL(2),
  /** Done, but rows were rejected or accounts held. */
  PARTIAL(3);

  private final int code;

  ExitStatus(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }
}

package io.cistern.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium from the PATH. Each step waits until the page lets it succeed. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Path SCREENSHOTS = Path.of("target", "screenshots");

  final ChromeDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Tools.require("chromium", "chromium"))
            .addArguments(
                "--headless",
                "--window-size=1280,1100",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync");
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(Tools.require("chromedriver", "chromium-driver")))
                .build(),
            options);
  }

  void await(Runnable step) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        step.run();
        return;
      } catch (WebDriverException | AssertionError e) {
        if (System.nanoTime() - deadline > 0) {
          screenshot("failure");
          throw new AssertionError("Gave up; the page logged " + log(), e);
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  WebElement find(String css) {
    return driver.findElement(By.cssSelector(css));
  }

  void awaitText(String css, String... parts) {
    await(() -> assertThat(find(css).getText()).contains(parts));
  }

  /** Waits for a page that shows these texts and has nothing more to load. */
  void awaitPage(String... parts) {
    await(
        () -> {
          assertThat(find("main").getText()).contains(parts).doesNotContain("Loading…");
          assertThat(driver.findElements(By.cssSelector(".loading, [aria-busy=true]"))).isEmpty();
        });
  }

  /** Clicks the first link or button with this text. */
  void click(String text) {
    await(() -> driver.findElement(By.xpath("(//a|//button)[.='" + text + "']")).click());
  }

  void type(String css, String keys) {
    await(() -> find(css).sendKeys(keys));
  }

  /** Drags across an element, between two fractions of its width. */
  void drag(String css, double from, double to) {
    await(() -> dragNow(find(css), from, to));
  }

  private void dragNow(WebElement area, double from, double to) {
    int width = area.getSize().getWidth();
    new Actions(driver)
        .moveToElement(area, (int) ((from - 0.5) * width), 0)
        .clickAndHold()
        .moveByOffset((int) ((to - from) * width), 0)
        .release()
        .perform();
  }

  List<String> log() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Saves what the window shows below target/screenshots, for people to look at. */
  void screenshot(String name) {
    try {
      Files.createDirectories(SCREENSHOTS);
      Files.write(SCREENSHOTS.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    driver.quit();
  }
}

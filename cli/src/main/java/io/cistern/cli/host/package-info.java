/** Commands that run for a long time, or tell what runs: start, stop, status and serve. */
package io.cistern.cli.host;

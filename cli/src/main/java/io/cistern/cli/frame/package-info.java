/** What every command stands on: shared options, output, errors and exit statuses. */
package io.cistern.cli.frame;

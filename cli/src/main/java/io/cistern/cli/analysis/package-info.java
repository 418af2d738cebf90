/** Commands that report on water: usage and leaks. */
package io.cistern.cli.analysis;

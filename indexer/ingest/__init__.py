"""The pipelines and scripts that label what other clients write."""

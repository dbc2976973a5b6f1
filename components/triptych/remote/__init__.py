"""`Deployment` as a remote component: a plugin that programs in Pulumi's other languages call."""

"""The response models, and how each is filled. `npm run lint` checks the scripts of the pages against them."""

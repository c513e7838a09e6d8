"""What services and labelling tools export: tweets, chats, mail and annotations."""

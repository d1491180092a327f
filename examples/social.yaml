# Profiles, follower sets, counters and timelines. Sample tables: social.sql.
source: mysql://instep:${DB_PASSWORD}@127.0.0.1:3306/social
target: redis://127.0.0.1:6379
views:
  user:       {from: users, key: "user:{id}", columns: [id, name, city]}
  followings: {from: following, as: set, key: "user:{follower_id}:followings", member: followee_id}
  followers:  {from: following, as: set, key: "user:{followee_id}:followers", member: follower_id}
  fans:       {from: following, as: count, key: "user:{followee_id}:fans"}
  posts:      {from: posts, as: zset, key: "posts:{author_id}", member: id, score: created_at, where: "status = 'live'"}
